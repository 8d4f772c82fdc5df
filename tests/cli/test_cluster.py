import csv
import os
import subprocess
import sys
import time

import pytest

from galmorph_gui.classify.cluster import map_on_cluster

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.filterwarnings("ignore")  # Dask's own, as its workers die


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs={"allowed_failures": 1}, **options
        ) as local,
        distributed.Client(local) as client,
    ):
        yield client


def test_a_killed_worker_costs_nothing_and_the_table_is_the_same(
    cluster, labelled, galmorph, tmp_path
):
    paths = [path for path, _ in labelled("gz2", split="val")[:70]] + ["gone.jpg"]
    command = "classify", *paths, "--scheduler", cluster.scheduler.address, "-o", "out.csv"
    with subprocess.Popen([sys.executable, "-m", "galmorph_gui", *command], cwd=tmp_path) as run:
        while not (busy := [worker for worker, jobs in cluster.processing().items() if jobs]):
            assert run.poll() is None
            time.sleep(0.05)
        os.kill(cluster.run(os.getpid)[busy[0]], 9)
    assert run.returncode == 1
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows == galmorph("classify", *paths).rows

    before = cluster.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
    assert galmorph(*command, "--resume").returncode == 1
    assert cluster.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) == before + 1


def test_results_keep_their_order_among_those_already_known(cluster):
    paths = [f"/{number}" for number in range(200)]
    known = dict.fromkeys(paths[20:90], "known")
    found = map_on_cluster(str.upper, paths, scheduler=cluster.scheduler.address, known=known.get)
    assert list(found) == [(path, known.get(path, path)) for path in paths]

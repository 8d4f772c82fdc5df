import pytest

from galmorph_gui.training.devices import available_devices


@pytest.fixture(params=available_devices())
def device(request):
    """Each device that this computer can train on."""
    return request.param

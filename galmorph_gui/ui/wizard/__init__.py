"""The training wizard: data, method, device, run, results, use."""

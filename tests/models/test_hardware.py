import pytest
import torch

from directqe import DirectQEError
from directqe.machine import FIXED_THREADS
from directqe.models import hardware, threads


@pytest.mark.parametrize(
    ("busy", "ours", "free"), [(4, 4, 4), (1.1, 1, 4), (4, 2.7, 3), (3, 1, 2), (4, 0.2, 1), (0, 1, 4)]
)
def test_cpus_that_others_keep_busy_are_not_free(monkeypatch, busy, ours, free):
    samples = iter([(0, 0, 0), (1, busy, ours)])
    monkeypatch.setattr(threads, "cpu_count", lambda: 4)
    monkeypatch.setattr(threads, "own_cpus", lambda: [0, 1, 2, 3])
    monkeypatch.setattr(threads.FreeCpus, "_sample", lambda _: next(samples))
    assert threads.FreeCpus().count() == free


@pytest.mark.parametrize(("is_fixed", "expected"), [("", [2, 1, 2, 1]), ("1", [2, 2, 2, 2])])
def test_threads_follow_the_free_cpus_and_are_put_back(monkeypatch, request, is_fixed, expected):
    request.addfinalizer(lambda before=torch.get_num_threads(): torch.set_num_threads(before))  # noqa: B008
    torch.set_num_threads(2)
    monkeypatch.setenv(FIXED_THREADS, is_fixed)
    monkeypatch.setattr(threads.FREE_CPUS, "count", iter([8, 1, 2, 1]).__next__)
    assert [torch.get_num_threads() for _ in threads.on_free_cpus(range(4))] == expected
    assert torch.get_num_threads() == 2


@pytest.mark.skipif(torch.cuda.is_available(), reason="this GPU works")
def test_a_gpu_that_is_visible_but_unusable_stops_the_job(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    with pytest.raises(DirectQEError, match=r"can't use it(.|\n)*gpus: 0"):
        hardware.set_up(torch.get_num_threads())


def test_attention_on_a_gpu_leaves_cudnn_out(monkeypatch):
    monkeypatch.setattr(hardware, "has_native_bf16", lambda device: False)
    with hardware.mixed_precision(torch.device("cuda")):
        assert torch.backends.cuda.flash_sdp_enabled() and not torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.skipif(torch.cuda.is_available(), reason="no machine has both kinds of GPU")
def test_apples_gpu_serves_prediction_in_fp32_and_no_job(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    device = hardware.prediction_device()
    assert (device.type, hardware.set_up(torch.get_num_threads()).type) == ("mps", "cpu")
    assert not hardware.has_native_bf16(device) and not hardware.has_fast_int8(device)

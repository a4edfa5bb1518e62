from concurrent.futures import ThreadPoolExecutor

import torch

from model.pretrained.cores import CORES, on_several_cores


def test_only_the_pretrained_models_thread_takes_more_cores():
    assert on_several_cores(torch.get_num_threads) == CORES
    assert torch.get_num_threads() == 1
    assert ThreadPoolExecutor().submit(torch.get_num_threads).result() == 1
    assert on_several_cores(torch.get_num_threads) == CORES

import os

import huggingface_hub
from huggingface_hub import constants

from graphmem.language.embedder import MINILM
from graphmem.language.hub import model_file
from graphmem.language.runtime import load_session


def test_a_download_sends_no_telemetry(monkeypatch):
    def download(*_, **__):
        return str(constants.HF_HUB_DISABLE_TELEMETRY)

    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert model_file(MINILM, "not in the cache").name == "True"


def test_onnxruntime_is_told_to_send_none(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    load_session(model_file(MINILM, "onnx/model_quantized.onnx"))
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"

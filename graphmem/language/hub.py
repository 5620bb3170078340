"""Model files from Hugging Face, fetched once and then read with no network."""

from pathlib import Path

from graphmem.errors import ModelError

# What is trained here fits these very weights, and stored vectors compare only with their like.
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "deepset/tinyroberta-squad2": "12b287c9df677e28b07f0a023850dba68c997dbf",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}


def model_file(repository: str, filename: str) -> Path:
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    revision = REVISIONS.get(repository, "main")
    cached = try_to_load_from_cache(repository, filename, revision=revision)
    if isinstance(cached, str):
        return Path(cached)
    constants.HF_HUB_DISABLE_TELEMETRY = True  # also that of its downloader, hf_xet
    try:
        return Path(hf_hub_download(repository, filename, revision=revision))
    except Exception as error:  # the client raises its own errors and those of its HTTP library
        raise ModelError(
            f"cannot fetch {filename} of {repository} from huggingface.co "
            f"({type(error).__name__}). Run `hf download {repository} {filename} --revision "
            f"{revision}` on a machine that can, copy its Hugging Face cache here, and set HF_HOME "
            "to that folder"
        ) from None

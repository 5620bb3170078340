"""Model files from Hugging Face, fetched once and then read with no network."""

from pathlib import Path

from graphmem.errors import ModelError


def model_file(repository: str, filename: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, filename)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, filename))
    except Exception as error:  # the client raises its own errors and those of its HTTP library
        raise ModelError(
            f"cannot fetch {filename} of {repository} from huggingface.co "
            f"({type(error).__name__}). Run `hf download {repository} {filename}` on a machine "
            "that can, copy its Hugging Face cache here, and set HF_HOME to that folder"
        ) from None

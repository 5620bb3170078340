# Build from the top of the repository:  docker build -f docker/Dockerfile -t graphmem .
FROM python:3.12-slim-bookworm AS build

RUN python -m venv /opt/graphmem
ENV PATH=/opt/graphmem/bin:$PATH \
    HF_HOME=/opt/models/huggingface \
    GRAPHMEM_CACHE_DIR=/opt/models/graphmem
COPY . /source
RUN pip install --no-cache-dir "/source[server]"
# `doctor` fetches every model, and fails if one does not work.
RUN graphmem doctor && chmod -R a+rX /opt/models

FROM python:3.12-slim-bookworm

RUN useradd --create-home --uid 10001 graphmem && install -d -o graphmem /data
COPY --from=build /opt/graphmem /opt/graphmem
COPY --from=build /opt/models /opt/models
ENV PATH=/opt/graphmem/bin:$PATH \
    HF_HOME=/opt/models/huggingface \
    HF_HUB_OFFLINE=1 \
    GRAPHMEM_CACHE_DIR=/opt/models/graphmem \
    GRAPHMEM_DB=/data/memory.db
USER graphmem
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["graphmem"]
CMD ["--help"]

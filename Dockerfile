FROM python:3.11-slim AS build
# PyPI's torch for Linux brings gigabytes of CUDA libraries that serving does not use.
ARG TORCH_INDEX_URL=https://download.pytorch.org/whl/cpu
WORKDIR /src
COPY constraints.txt .
RUN python -m venv /opt/truism \
    && /opt/truism/bin/pip install --no-cache-dir --no-deps -c constraints.txt --index-url "$TORCH_INDEX_URL" torch
COPY . .
RUN /opt/truism/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home truism && install -d -o truism /data
COPY --from=build /opt/truism /opt/truism
ENV PATH=/opt/truism/bin:$PATH TRUISM_HOST=0.0.0.0 TRUISM_PORT=8000 TRUISM_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=90s \
    CMD python -c "import httpx; httpx.get('http://127.0.0.1:$TRUISM_PORT/health', trust_env=False).raise_for_status()"
ENTRYPOINT ["truism"]
CMD ["serve"]

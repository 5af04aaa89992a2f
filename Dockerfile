FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/linkwalk && /opt/linkwalk/bin/pip install --no-cache-dir /source

FROM python:3.12-slim
COPY --from=build /opt/linkwalk /opt/linkwalk
RUN useradd --create-home linkwalk && install -d -o linkwalk /var/lib/linkwalk
ENV PATH=/opt/linkwalk/bin:$PATH LINKWALK_HOME=/var/lib/linkwalk NUMBA_CACHE_DIR=/var/lib/linkwalk/numba
USER linkwalk
EXPOSE 50051 8080
CMD ["linkwalk", "serve", "--host", "0.0.0.0", "--http-port", "8080"]

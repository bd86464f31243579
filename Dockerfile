# weighin's server. docs/production.md says how to run it.
FROM python:3.13-slim AS base
ENV PATH=/opt/weighin/bin:$PATH

FROM base AS build
ENV PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
# The dependencies come first, so that a change to the source does not install them again.
COPY requirements/run.txt requirements/dev.txt requirements/
RUN python -m venv /opt/weighin \
    && /opt/weighin/bin/pip install --no-cache-dir --no-deps --requirement requirements/run.txt
COPY pyproject.toml README.md LICENSE ./
COPY src src
# dev.txt locks what the extras need.
ARG EXTRAS=postgres,providers,a2a,tracing
RUN /opt/weighin/bin/pip install --no-cache-dir --constraint requirements/dev.txt ".[$EXTRAS]"

FROM base
# Embedded models need libgomp.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home weighin \
    && install --directory --owner weighin --group weighin /data
COPY --from=build /opt/weighin /opt/weighin
USER 10001:10001
# Every command finds weighin.toml here. A SQLite store and downloaded models are kept here too.
WORKDIR /data
ENV XDG_CACHE_HOME=/data/cache
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=2m CMD ["python", "-I", "-c", \
    "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
# No shell stands between, so SIGTERM reaches the server, which finishes the requests in flight.
ENTRYPOINT ["weighin"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]

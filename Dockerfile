FROM python:3.14-slim AS build
ENV UV_COMPILE_BYTECODE=1 UV_PROJECT_ENVIRONMENT=/opt/aldeia UV_PYTHON_DOWNLOADS=never
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable --reinstall-package aldeia

FROM python:3.14-slim
ENV ALDEIA_DATA_DIR=/data PATH=/opt/aldeia/bin:$PATH PYTHONUNBUFFERED=1
# pg_dump refuses a newer server, so the client has the version of the server in docker-compose.yml.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates postgresql-common \
  && /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y \
  && apt-get install -y --no-install-recommends postgresql-client-18 \
  && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 1000 --create-home aldeia && install -d -m 700 -o aldeia /data
COPY --from=build /opt/aldeia /opt/aldeia
USER aldeia
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["aldeia", "serve", "--host", "0.0.0.0", "--port", "8000"]

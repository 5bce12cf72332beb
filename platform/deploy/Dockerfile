# From the top of the repository: docker build -f platform/deploy/Dockerfile -t aril .
FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/aril \
    && /opt/aril/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[parquet,s3]"

FROM python:3.11-slim-bookworm
COPY --from=build /opt/aril /opt/aril
RUN useradd --system --uid 10001 --home-dir /var/lib/aril aril && install -d -o aril -m 700 /var/lib/aril
ENV PATH=/opt/aril/bin:$PATH ARIL_HOME=/var/lib/aril
USER aril
WORKDIR /var/lib/aril
VOLUME /var/lib/aril
EXPOSE 8000
ENTRYPOINT ["aril"]
CMD ["serve", "--host", "0.0.0.0"]

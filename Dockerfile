FROM python:3.11-slim

ENV MALTU_HOME=/data XDG_CONFIG_HOME=/config PYTHONUNBUFFERED=1

COPY pyproject.toml constraints.txt README.md LICENSE LICENSE-APACHE NOTICE /source/
COPY maltu /source/maltu
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[postgres]' \
    && rm -r /source \
    && useradd --create-home --uid 1000 maltu \
    && install -d -o maltu -m 700 /data /config

USER maltu
WORKDIR /data
# The key is made in /config on the first run, apart from the data that it protects.
VOLUME ["/data", "/config"]

ENTRYPOINT ["maltu"]
CMD ["serve"]

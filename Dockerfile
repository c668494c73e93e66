FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 XDG_CACHE_HOME=/opt/cache DATA_DIR=/data PORT=8080

COPY requirements.txt /src/
RUN pip install --no-cache-dir --requirement /src/requirements.txt
COPY . /src
# The proof engines are native code that scans load, so root builds them and the server can only read them.
RUN pip install --no-cache-dir --no-deps /src \
    && rm -r /src \
    && python -m scanners.proof.engines \
    && chmod -R a+rX /opt/cache \
    && useradd --system --uid 10001 --create-home bot \
    && install --directory --owner bot --mode 700 /data

USER 10001
WORKDIR /home/bot
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["complexity-bot"]
CMD ["serve"]

# The service alone, for a Neo4j that runs elsewhere. From the repository's root:
#   docker build --file deploy/Dockerfile --tag doxa:0.1.0 .
FROM python:3.11-slim

ENV DOXA_HOME=/var/lib/doxa DOXA_CACHE=/opt/doxa PYTHONUNBUFFERED=1

WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY cypher cypher
COPY src src
# The models go into the image, so that a replica starts with no network.
RUN pip install --no-cache-dir ".[traces,usd]" \
 && HF_HOME=/tmp/hub python -m doxa.language.prepare \
 && rm -rf /tmp/hub \
 && useradd --uid 10001 --create-home --home-dir "$DOXA_HOME" doxa \
 && chmod 700 "$DOXA_HOME" \
 && chown -R doxa "$DOXA_CACHE"

USER 10001
WORKDIR /var/lib/doxa
ENV DOXA_LISTEN=0.0.0.0:7443
EXPOSE 7443
HEALTHCHECK --start-period=3m CMD ["doxa", "status"]
CMD ["python", "-m", "doxa.server"]

FROM python:3.11-slim-bookworm

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 \
    SGTMAJOR_DATA_DIR=/data SGTMAJOR_CACHE_DIR=/cache NUMBA_CACHE_DIR=/home/sgtmajor/numba

RUN useradd --create-home --uid 1000 sgtmajor \
    && install --directory --owner sgtmajor --mode 700 /data /cache

# The dependencies come before the source, so that a change to the source does not install them again.
WORKDIR /source
COPY pyproject.toml constraints.txt ./
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > needed.txt \
    && pip install --constraint constraints.txt --requirement needed.txt \
    && (pip install --constraint constraints.txt numba || echo "Built without house-expert.")

COPY . .
RUN pip install --no-deps .

USER sgtmajor
WORKDIR /home/sgtmajor
RUN sgtmajor compile && python -c "from bots.sandbox import runner; runner.build()"

VOLUME /data
EXPOSE 8000
CMD ["sgtmajor", "serve", "--host", "0.0.0.0"]

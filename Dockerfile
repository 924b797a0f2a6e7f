FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 SGTMAJOR_DATA_DIR=/data NUMBA_CACHE_DIR=/home/sgtmajor/numba

COPY . /source
RUN pip install --constraint /source/constraints.txt /source \
    && (pip install --constraint /source/constraints.txt "/source[fast]" || echo "Built without house-expert.") \
    && useradd --create-home --uid 1000 sgtmajor \
    && install --directory --owner sgtmajor --mode 700 /data

USER sgtmajor
WORKDIR /home/sgtmajor
RUN sgtmajor compile

VOLUME /data
EXPOSE 8000
CMD ["sgtmajor", "serve", "--host", "0.0.0.0"]

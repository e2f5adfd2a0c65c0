ARG BASE_IMAGE=python:3.13-slim

FROM ${BASE_IMAGE} AS build
COPY . /source
RUN python -m venv --without-pip /opt/screen-slu \
    && python -m pip --python /opt/screen-slu install --no-cache-dir "/source[view]"

FROM ${BASE_IMAGE}
COPY --from=build /opt/screen-slu /opt/screen-slu
# A new named volume takes the owner and mode of the folder that it is mounted on.
RUN useradd --uid 10001 screen && install -d -o screen -m 700 /keys /for/broker /for/workers /for/view
ENV PATH=/opt/screen-slu/bin:$PATH
USER 10001
ENTRYPOINT ["screen-slu"]

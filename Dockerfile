# Two images: the server, which is the default, and `--target tester` for multiplayer tests.
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
# The packages come first, so that a change to the source does not install them again.
COPY tools/dev tools/packages.txt tools/
COPY tools/tasks/common.sh tools/tasks/setup tools/tasks/
RUN tools/dev setup build
COPY cmake/lua.cmake cmake/
COPY tools/tasks/fetch_*.sh tools/tasks/
RUN for script in tools/tasks/fetch_*.sh; do bash "$script" || exit; done
COPY . .
RUN tools/dev build && tools/container/make_root.sh build /image && mkdir -p /volumes/recordings

FROM ${BASE} AS tester
RUN apt-get update -qq \
 && apt-get install -qq -y --no-install-recommends python3-pytest \
 && rm -rf /var/lib/apt/lists/*
COPY tools/clients/python/tickbox /opt/python/tickbox
COPY tools/container/test_match.py /tests/
ENV PYTHONPATH=/opt/python PYTHONDONTWRITEBYTECODE=1
CMD ["pytest-3", "-s", "-p", "no:cacheprovider", "--junitxml=/results/junit.xml", "/tests"]

FROM scratch AS server
COPY --from=build /image/ /
COPY --from=build --chown=65532:65532 /volumes/ /
USER 65532:65532
ENV PATH=/usr/bin TICKBOX_HOST=0.0.0.0 TICKBOX_PORT=7777 TICKBOX_RECORD=/recordings
WORKDIR /usr/share/tickbox/examples
VOLUME /recordings
EXPOSE 7777
HEALTHCHECK --interval=10s --timeout=3s --start-period=5s CMD ["/usr/bin/tickbox", "health"]
ENTRYPOINT ["/usr/bin/tickbox"]
CMD ["serve", "coins/coins.json", "drift/drift.json", "flags/flags.json", "football/football.json", \
     "garden/garden.json", "planes/planes.json", "platformer/platformer.json", "walls/walls.json"]

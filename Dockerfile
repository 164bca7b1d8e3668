FROM node:24-slim AS build
ENV CI=true COREPACK_ENABLE_DOWNLOAD_PROMPT=0
WORKDIR /src
COPY . .
RUN corepack pnpm install --frozen-lockfile && corepack pnpm bundle

# It has a shell, which most pipelines need.
FROM node:24-slim
COPY --from=build /src/package.json /src/LICENSE /opt/davit/
COPY --from=build /src/dist /opt/davit/dist
RUN for name in davit kapp mlp; do ln -s /opt/davit/dist/davit.js "/usr/local/bin/$name"; done
# The image's user "node", by number, so that Kubernetes can check runAsNonRoot.
USER 1000:1000
WORKDIR /home/node
ENTRYPOINT []
CMD ["davit", "--help"]

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  COREPACK_ENABLE_DOWNLOAD_PROMPT: "0"

jobs:
  checks:
    name: Node ${{ matrix.node }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - run: .ci/run

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: corepack pnpm install --frozen-lockfile
      # The runner's image has kind and Docker.
      - name: Run the cluster suites against a real node
        run: |
          setting=$(corepack pnpm --silent cluster up --kind)
          eval "$setting"
          corepack pnpm test .cluster.test.ts
          corepack pnpm test:proof

  image:
    name: Image on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build --tag davit .
      - name: Run each program as the image's user
        run: |
          # shellcheck disable=SC2016
          docker run --rm --volume "$PWD/examples/project:/project:ro" davit sh -euxc '
            davit --version
            kapp version
            mlp version
            helm template /project/charts/cache
            kustomize build /project/api/overlays/prod
            SOPS_AGE_KEY_FILE=/project/example-key.txt sops decrypt /project/secrets/prod.yaml >/dev/null
            git --version
            ssh -V
            gpg --version
            test -s /etc/ssl/certs/ca-certificates.crt
            mkdir -p "$(helm env HELM_CACHE_HOME)" "$(helm env HELM_CONFIG_HOME)"
          '

packages:
  - apps/*
  - packages/*
  - examples

engineStrict: true
updateNotifier: false
allowBuilds:
  esbuild: false
  pnpm: true
overrides:
  # Later versions need Node 22.
  strip-json-comments@5: 5.0.3

# The manifest gives the first values. After that, an autoscaler owns the replicas and a release tool the image.
apiVersion: kapp.k14s.io/v1alpha1
kind: Config
rebaseRules:
  - paths:
      - [spec, replicas]
      - [spec, template, spec, containers, { where: { name: worker } }, image]
    type: copy
    sources: [existing, new]
    resourceMatchers:
      - apiGroupKindMatcher: { apiGroup: apps, kind: Deployment }

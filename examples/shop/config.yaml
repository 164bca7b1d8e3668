apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  GREETING: Welcome
---
apiVersion: v1
kind: Secret
metadata:
  name: web
stringData:
  API_KEY: not-a-real-key

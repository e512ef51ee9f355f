# Two replicas, for a Neo4j and a Qdrant that you run. docs/deploying.md says how to make the two secrets.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: doxa
spec:
  replicas: 2
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: doxa
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would add DOXA_* variables
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: doxa
          image: doxa:0.1.0
          envFrom:
            - secretRef:
                name: doxa
          env:
            - {name: DOXA_TLS_CERT, value: /tls/tls.crt}
            - {name: DOXA_TLS_KEY, value: /tls/tls.key}
            - {name: DOXA_TLS_CA, value: /tls/ca.crt}
            - {name: DOXA_METRICS_LISTEN, value: "0.0.0.0:9464"}
          ports:
            - {name: grpc, containerPort: 7443}
            - {name: metrics, containerPort: 9464}
          # Kubernetes' own gRPC probe speaks no TLS. A replica is not restarted for an outage of Neo4j.
          startupProbe:
            tcpSocket: {port: grpc}
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe:
            tcpSocket: {port: grpc}
          readinessProbe:
            exec:
              command: [doxa, status]
            periodSeconds: 15
            timeoutSeconds: 14
          resources:
            requests: {cpu: "1", memory: 1536Mi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: home, mountPath: /var/lib/doxa}
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - name: home
          emptyDir: {}
        - name: tls
          secret:
            secretName: doxa-tls
            defaultMode: 0440
---
apiVersion: v1
kind: Service
metadata:
  name: doxa
spec:
  selector:
    app.kubernetes.io/name: doxa
  ports:
    - {name: grpc, port: 7443, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: doxa
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: doxa

# A definition with most of the keywords that operators use. See mutations.proof.ts.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: backups.mutations.example.com }
spec:
  group: mutations.example.com
  scope: Namespaced
  names: { kind: Backup, plural: backups }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [target, method]
              properties:
                target: { type: string, pattern: "^s3://[a-z/]+$", maxLength: 60 }
                method: { type: string, enum: [Snapshot, Copy], default: Copy }
                verify: { type: boolean }
                keep:
                  type: object
                  required: [most]
                  properties:
                    least: { type: integer, format: int32, minimum: 1, default: 1 }
                    most: { type: integer, maximum: 365 }
                  x-kubernetes-validations: [{ rule: self.least <= self.most, message: least is above most }]
                startAt: { type: string, format: date-time }
                size: { x-kubernetes-int-or-string: true, anyOf: [{ type: integer }, { type: string }] }
                zones: { type: array, minItems: 1, x-kubernetes-list-type: set, items: { type: string, minLength: 1 } }
                tags: { type: object, additionalProperties: { type: string } }
                volumes:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: { type: string }
                      weight: { type: number, minimum: 0, exclusiveMinimum: true }
                plugin: { type: object, x-kubernetes-preserve-unknown-fields: true }

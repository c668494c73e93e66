version: 1
roots: []
ignore: ["legacy/", "*.gen.ts"]
classes: [CX-1, CX-2, CX-3, CX-4, CX-5, CX-6, RC-1, RC-2, RC-3, RC-4]
budget: 500000
fail-on: low
assume-reachable: true
proof: false
entry-points: ["*Plugin.run"]
collections:
  small: [self.columns]
  data-sized: ["*.subscribers"]
drafts: false
trial: false
post:
  annotations: findings
  coverage: false
  suggestions: false
  linked-issues: false
rubric:
  normal: 4
  deep: 9

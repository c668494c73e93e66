# The GitHub App's manifest. `complexity-bot setup` registers an App from it, and `doctor` compares one with it.
name: complexity-bot
description: Stops a pull request from shipping code that is fast on three rows and dies on 50,000.
public: false

default_permissions:
  checks: write # Check runs, re-runs and the button.
  contents: read # Trees, blobs, history and the settings file.
  issues: write # Commands, their answers, and the comment on a linked issue.
  merge_queues: read # The merge_group event.
  metadata: read # A commenter's role.
  pull_requests: write # The diff, suggested fixes, and answers on pull requests.

default_events:
  - check_run
  - check_suite
  - issue_comment
  - merge_group
  - pull_request
  - pull_request_review_comment

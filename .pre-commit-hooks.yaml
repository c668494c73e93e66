- id: complexity-bot
  name: complexity-bot
  description: Checks the staged change for code that is fast on three rows and dies on 50,000.
  entry: complexity-bot check --staged
  language: python
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"

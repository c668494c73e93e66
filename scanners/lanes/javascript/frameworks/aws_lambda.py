"""AWS Lambda's handlers."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("aws-lambda serverless @middy aws-cdk-lib"),
    entries=(EntryRule("job", "function", export=r"^handler$", inputs=r"^0 "),),
)

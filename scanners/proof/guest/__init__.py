"""Code that is sent into the sandbox and runs beside the scanned code. The host reads it as text and never imports it.

Each language has the same three parts: `inputs` makes values from shapes, `meter` counts, `trial` runs one request.
"""

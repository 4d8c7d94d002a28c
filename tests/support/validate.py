"""Checks matter files against a schema, and prints a line for each: "ok", or the path of each value at fault.

Usage: validate.py SCHEMA FILE...
"""
import json
import re
import sys
from pathlib import Path

from jsonschema import Draft7Validator, RefResolver

STRING = r'("(?:\\.|[^"\\])*")'


def read_with_comments(path):
    text = re.sub(STRING + r"|//[^\n]*|/\*.*?\*/", lambda found: found[1] or "", path.read_text("utf-8"), flags=re.S)
    return json.loads(re.sub(STRING + r"|,(?=\s*[]}])", lambda found: found[1] or "", text))


root = Path(sys.argv[1]).resolve()
schemas = {path.as_uri(): json.loads(path.read_text("utf-8")) for path in root.parent.glob("*.schema.json")}
for schema in schemas.values():
    Draft7Validator.check_schema(schema)
schema = schemas[root.as_uri()]
validator = Draft7Validator(schema, resolver=RefResolver(root.as_uri(), schema, store=schemas))
for name in sys.argv[2:]:
    errors = validator.iter_errors(read_with_comments(Path(name)))
    print(" ".join(sorted({"/" + "/".join(map(str, error.absolute_path)) for error in errors})) or "ok")

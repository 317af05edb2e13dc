"""The JSON Schema that editors use to complete and check a config."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from .model import Config


class _Generator(GenerateJsonSchema):
    def default_schema(self, schema: Any) -> dict[str, Any]:
        # The model's defaults are in milliseconds or None, neither of which is how a user would write them.
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> str:
    schema = Config.model_json_schema(schema_generator=_Generator)
    return json.dumps({"$schema": _Generator.schema_dialect, **schema}, indent=2) + "\n"

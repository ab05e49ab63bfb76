# Picks each name with its DEFINITION, or each definition with its NAME.
id: kotlin
language: kotlin
utils:
  member: {inside: {any: [kind: source_file, kind: class_body, kind: enum_class_body]}}
rule:
  any:
    - kind: type_identifier
      inside: {pattern: $DEFINITION, any: [kind: class_declaration, kind: object_declaration, kind: companion_object, kind: type_alias]}
    - kind: simple_identifier
      inside: {pattern: $DEFINITION, any: [kind: function_declaration, kind: enum_entry]}
      not: {follows: {regex: ^=$, stopBy: end}}
    - kind: simple_identifier
      inside: {pattern: $DEFINITION, kind: class_parameter, has: {regex: "^va[lr]$"}}
      not: {follows: {regex: ^=$, stopBy: end}}
    - kind: simple_identifier
      inside: {kind: variable_declaration, inside: {pattern: $DEFINITION, kind: property_declaration, matches: member}}
    - kind: secondary_constructor
      has: {pattern: $$NAME, regex: ^constructor$}
    - kind: companion_object
      has: {pattern: $$NAME, regex: ^companion$}
      not: {has: {kind: type_identifier}}

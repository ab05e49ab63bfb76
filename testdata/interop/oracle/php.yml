# Picks each name with its DEFINITION, or each definition with its NAME.
id: php
language: php
rule:
  any:
    - kind: name
      inside:
        pattern: $DEFINITION
        field: name
        any: [kind: class_declaration, kind: interface_declaration, kind: trait_declaration, kind: enum_declaration,
          kind: function_definition, kind: method_declaration, kind: enum_case]
    - kind: name
      nthChild: 1
      inside: {pattern: $DEFINITION, kind: const_element}
    - kind: variable_name
      inside: {pattern: $DEFINITION, any: [kind: property_element, kind: property_promotion_parameter]}
    - kind: string_content
      inside: {inside: {nthChild: 1, inside: {inside: {pattern: $DEFINITION, kind: function_call_expression, has: {regex: '^\\?define$'}}}}}

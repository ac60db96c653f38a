# Anchors, aliases and tags.
- name: Anchors on each kind of node, and an alias
  yaml: |
    &fleet
    - &lead !boat {}
    - &rest !!seq []
    - &port !!str left
    - *lead
  tree: |
    +STR
     +DOC
      +SEQ &fleet
       +MAP {} &lead <!boat>
       -MAP
       +SEQ [] &rest <tag:yaml.org,2002:seq>
       -SEQ
       =VAL &port <tag:yaml.org,2002:str> :left
       =ALI *lead
      -SEQ
     -DOC
    -STR

- name: Tags are resolved and percent-decoded
  yaml: |
    %TAG !sea! tag:harbour.test,2026:
    --- !sea!deep%20water ">"
  tree: |
    +STR
     +DOC ---
      =VAL <tag:harbour.test,2026:deep water> ">
     -DOC
    -STR

# Documents, and the characters that only a marker can show.
- name: Two documents with explicit markers
  yaml: |
    first watch
    ...
    --- second watch
  tree: |
    +STR
     +DOC
      =VAL :first watch
     -DOC ...
     +DOC ---
      =VAL :second watch
     -DOC
    -STR

- name: No input at all
  yaml: |
    ∎
  tree: |
    +STR
    -STR

- name: Only a comment
  yaml: |
    # calm

- name: A block scalar keeps a tab and a last space
  yaml: |
    |-
     fore——»aft␣
  tree: |
    +STR
     +DOC
      =VAL |fore\taft␣
     -DOC
    -STR

- name: A byte order mark and CRLF
  yaml: |
    ⇔|←
     keel←
  tree: |
    +STR
     +DOC
      =VAL |keel\n
     -DOC
    -STR

- name: No newline at the end
  yaml: |
    |
     keel∎
  tree: |
    +STR
     +DOC
      =VAL |keel
     -DOC
    -STR

# The five styles of scalar, and the characters that an event escapes.
- name: Plain and quoted scalars fold their lines
  yaml: |
    - slack
      water
    - 'the pilot''s

      ladder'
    - "sea \
      room"
  tree: |
    +STR
     +DOC
      +SEQ
       =VAL :slack water
       =VAL 'the pilot's\nladder
       =VAL "sea room
      -SEQ
     -DOC
    -STR

- name: Block scalars clip, strip and keep
  yaml: |
    - |
      ebb
      flood
    - >-
      ebb
      flood
    - |+
      ebb
    ↵
  tree: |
    +STR
     +DOC
      +SEQ
       =VAL |ebb\nflood\n
       =VAL >ebb flood
       =VAL |ebb\n\n
      -SEQ
     -DOC
    -STR

- name: Escapes, and text that is not ASCII
  yaml: |
    ["\\ \t \r \b \n", "\u2693 \xE5", fjörður — 港, C:\tide]
  tree: |
    +STR
     +DOC
      +SEQ []
       =VAL "\\ \t \r \b \n
       =VAL "⚓ å
       =VAL :fjörður — 港
       =VAL :C:\\tide
      -SEQ
     -DOC
    -STR

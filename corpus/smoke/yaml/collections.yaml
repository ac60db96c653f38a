# Mappings and sequences, in block and flow style.
- name: A block mapping that holds a block sequence
  yaml: |
    tide: low
    boats:
      - skiff
      - ketch
  tree: |
    +STR
     +DOC
      +MAP
       =VAL :tide
       =VAL :low
       =VAL :boats
       +SEQ
        =VAL :skiff
        =VAL :ketch
       -SEQ
      -MAP
     -DOC
    -STR

- name: A sequence need not be indented under its key
  yaml: |
    tide: low
    boats:
    - skiff
    - ketch

- name: The same in flow style
  yaml: |
    {tide: low, boats: [skiff, ketch,],}
  tree: |
    +STR
     +DOC
      +MAP {}
       =VAL :tide
       =VAL :low
       =VAL :boats
       +SEQ []
        =VAL :skiff
        =VAL :ketch
       -SEQ
      -MAP
     -DOC
    -STR

- name: A collection as a key, and a key with no value
  yaml: |
    ? [north, east]
    : buoy
    fog:
  tree: |
    +STR
     +DOC
      +MAP
       +SEQ []
        =VAL :north
        =VAL :east
       -SEQ
       =VAL :buoy
       =VAL :fog
       =VAL :
      -MAP
     -DOC
    -STR

- name: A repeated key is no business of the parser
  yaml: |
    {knot: reef, knot: bowline}
  tree: |
    +STR
     +DOC
      +MAP {}
       =VAL :knot
       =VAL :reef
       =VAL :knot
       =VAL :bowline
      -MAP
     -DOC
    -STR

name: trading-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - pip:
      # The course, with the libraries that pyproject.toml names.
      - -e .
      # Two peers that the tests compare our answers with.
      - backtesting>=0.6
      - gymnasium>=1.1

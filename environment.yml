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
      # A peer that the tests compare our backtest with.
      - backtesting>=0.6

channels:
- conda-forge
dependencies:
- python=3.11.7
- pip<=26.3.1
- pip:
  - mlflow==3.19.0
  - cloudpickle==3.1.3
  - pandas==3.1.2
  - rich==15.0.0
  - scikit-learn==1.9.1
name: mlflow-env

format: jb-book
root: index
parts:
  - chapters:
      - file: docs/drill
      - file: docs/install
  - caption: "Part I: Blending signals"
    chapters:
      - file: notebooks/00_before_you_start
      - file: notebooks/14_01_geometry
      - file: notebooks/14_02_weights
      - file: notebooks/14_03_regularisation
      - file: notebooks/14_04_stacking
      - file: notebooks/14_05_orthogonalisation
      - file: notebooks/14_06_cards
      - file: notebooks/14_07_tutorial
      - file: notebooks/14_08_build
      - file: notebooks/14_09_exercises
      - file: notebooks/14_10_weekend
      - file: notebooks/14_11_interview
  - caption: "Part II: Ensembles of models"
    chapters:
      - file: notebooks/part2_1_bias_variance
      - file: notebooks/part2_2_stacking_models
      - file: notebooks/part2_2b_choosing_bases
      - file: notebooks/part2_3_netting
      - file: notebooks/part2_4_does_it_ship
  - caption: "Part III: Practice"
    chapters:
      - file: notebooks/part3_1_better_priors
      - file: notebooks/part3_1b_regimes
      - file: notebooks/part3_1c_learning_the_prior
      - file: notebooks/part3_2_real_data
      - file: notebooks/part3_3_your_own_signals
  - caption: "Part IV: From IC to money"
    chapters:
      - file: notebooks/part4_1_score_to_portfolio
      - file: notebooks/part4_2_risk_inside_signals
      - file: notebooks/part4_3_fast_and_slow
  - caption: On your own
    chapters:
      - file: notebooks/part5_challenge
      - file: docs/challenge
  - caption: Look it up
    chapters:
      - file: notebooks/formulas
      - file: notebooks/glossary
      - file: notebooks/differences
      - file: notebooks/references
      - file: docs/practice
  - caption: For teachers and researchers
    chapters:
      - file: docs/instructors
      - file: docs/interface
        sections:
          - file: docs/data
          - file: docs/costs
          - file: docs/api/comparing
          - file: docs/api/rules
          - file: docs/api/combine
          - file: docs/api/ensemble
          - file: docs/api/trading
          - file: docs/api/overfit
          - file: docs/api/worlds
          - file: docs/api/experiments
          - file: docs/api/plots
          - file: docs/api/course
          - file: docs/adaptive
          - file: docs/net
          - file: docs/speed

title: Signal Combination
author: The Signal Combination authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, web]

execute:
  execute_notebooks: cache  # filled afresh by tools/execute.py, since it cannot see changes in firm/
  timeout: 600
  stderr_output: error

parse:
  myst_enable_extensions: [dollarmath, deflist]

sphinx:
  local_extensions:
    web.book.extension: .
  config:
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx_comments  # adds nothing, but Jupyter Book always configures it
      - sphinx_copybutton
      - sphinx_external_toc
      - web.book.extension
    html_theme: furo
    html_title: Signal Combination
    html_theme_options:
      top_of_page_buttons: []
      light_css_variables:
        color-brand-primary: "#0a66a2"
        color-brand-content: "#0a66a2"
        color-brand-visited: "#0a66a2"
        color-code-keyword: "#882255"
        color-code-string: "#00704f"
      dark_css_variables:
        color-brand-primary: "#6cbcf0"
        color-brand-content: "#6cbcf0"
        color-brand-visited: "#6cbcf0"
        color-code-keyword: "#f0a0d0"
        color-code-string: "#5fd3a8"
    html_sidebars:
      "**":
        - sidebar/brand.html
        - sidebar/search.html
        - sidebar/scroll-start.html
        - sidebar/navigation.html
        - sidebar/repository.html
        - sidebar/scroll-end.html
    templates_path: [web/templates]
    html_copy_source: false
    html_use_index: false
    html_domain_indices: false
    pygments_style: a11y-light
    autodoc_member_order: bysource
    autodoc_typehints: none
    toc_object_entries_show_parents: hide
    myst_heading_anchors: 3
    myst_heading_slug_func: web.book.links.jupyter_anchor
    html_math_renderer: at build time
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_ipywidgets_js: {}  # or a stray widget would load scripts from other hosts
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code

"""All of Glassformer's computation. It imports neither Streamlit nor Plotly, so it works in a notebook."""

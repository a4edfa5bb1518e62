import streamlit as st

st.text(f"The switch is {st.toggle('Switch', key='switch')}")

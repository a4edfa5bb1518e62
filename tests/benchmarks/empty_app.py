import streamlit as st
import torch

st.text(torch.__version__)

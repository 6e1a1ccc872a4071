"""Readers for collections that researchers make: tables, folders of text, the NUS corpus."""

"""Gates for LangChain, LlamaIndex, Haystack and pytest. Import the module that you need."""

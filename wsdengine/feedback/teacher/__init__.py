"""Have a language model answer questions.

`prompts` words the requests and reads the replies, `server` sends them, and `asking` joins the two.
`rounds` spends a budget on teaching, and `answers` reads and deletes what is stored.
"""

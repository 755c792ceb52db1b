"""What tests share: made-up wordnets and files, and a throwaway Postgres."""

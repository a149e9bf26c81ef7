export interface EncoderChoice {
  /** A directory or a name on Hugging Face. The default is the bundled model. */
  choice?: string;
  /** The id that `locateModel` must return: vectors of different encoders are not comparable. */
  id: string;
}

export interface EmbeddingInput {
  encoder: EncoderChoice;
  texts: string[];
}
